//! The calls that pick and place an army.

use super::api::Army;
use super::turn::{Outcome, Turn, Wait};
use crate::rules::KindId;
use crate::script::measures::{among, refused};
use crate::script::{Exception, Value, Values};
use crate::sim::{Company, Order, Phase, Refusal};

/// A count, where any that is out of range is refused later as too few or too many.
fn count(value: Value) -> Outcome<u16> {
    Ok(value.int()?.clamp(0, u16::MAX.into()) as u16)
}

impl Turn<'_> {
    pub fn raise(&mut self, call: Army, given: &[Value], values: &mut Values) -> Outcome {
        let hiring = match call {
            Army::Funds => {
                let resource = self.view.economy().map(|it| it.resource.saturating_to_num());
                return Ok(i64::from(resource.unwrap_or(self.view.budget_left())).into());
            }
            Army::Ready if self.view.phase() != Phase::Placement => return Ok(().into()),
            Army::Ready => {
                self.get_ready();
                return Wait::Battle.block();
            }
            _ if self.desk.ready || self.side().ready => {
                return Err(refused(Refusal::AlreadyPlaced));
            }
            Army::Dismiss => {
                let squads = self.who(given[0], values)?;
                let Some(&first) = squads.first() else { return Ok(false.into()) };
                self.give(Order::Dismiss { squads })?;
                return Wait::Dismissed(first.number.into()).block();
            }
            Army::Deploy | Army::DeployAlong => {
                let goal = self.goal(&given[1..], values)?;
                let order = |squads| Order::Place { squads, goal };
                return Ok(self.address(given[0], values, order)?.into());
            }
            Army::Hire | Army::HireSome => {
                Order::Muster { companies: self.companies(given, values)? }
            }
            Army::HireRobots => {
                let design = Box::new(self.possible_design(given[0], values)?);
                Order::MusterRobots { design, count: count(given[1])? }
            }
        };
        self.give(hiring)?;
        let next = self.view.own().map(|squad| u32::from(squad.id().number) + 1).max();
        Wait::Hired(next.unwrap_or(0)).block()
    }

    fn kind(&self, name: Value, values: &mut Values) -> Outcome<KindId> {
        let kinds = &self.view.rules().soldiers;
        among(values.text(name)?, kinds.iter().map(|(id, _)| (kinds.name(id), id)))
    }

    /// A kind, a kind and a count, or an array of such pairs.
    pub fn companies(&self, given: &[Value], values: &mut Values) -> Outcome<Vec<Company>> {
        match *given {
            [mixed] if mixed.is_array() => {
                let pairs = values.items(mixed)?;
                let company = |pair: Value| match values.items(pair)?[..] {
                    [kind, many] => {
                        Ok(Company { kind: self.kind(kind, values)?, count: count(many)? })
                    }
                    _ => Err(Exception::mismatch("a kind and a count", pair)),
                };
                pairs.into_iter().map(company).collect()
            }
            [kind, many] => {
                Ok(vec![Company { kind: self.kind(kind, values)?, count: count(many)? }])
            }
            _ => Ok(vec![Company::usual(self.kind(given[0], values)?, self.view.rules())]),
        }
    }
}
