// Builds lines of text, splits them, and counts the words.
let counts = #{};
let letters = 0;
let seed = 7;
for line in 0..3000 {
    let text = "";
    for i in 0..12 {
        seed = seed * 48271 % 2147483647;
        text += `w${seed % 500} `;
    }
    for word in text.split() {
        counts[word] = (counts[word] ?? 0) + 1;
        letters += word.to_upper().len();
    }
}
letters + counts.len() + counts.w7
