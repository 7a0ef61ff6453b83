//! The keys of an `order` check, and the case that they come to.

use super::judge::Order;
use super::laws::Law;
use super::values::{self, FromGraph, Neighbours};
use crate::check::kind::{Kind, Resolved};
use crate::check::resolver::Resolver;
use crate::check::run::{Caveat, Failed, Replay, Subject};
use crate::results::{Judged, Verdict};
use crate::spec::At;
use crate::store::Blob;
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// The values, as the probe spells them. A hole such as {a|b} stands for each of its choices.
    #[serde(default)]
    values: Vec<At<String>>,
    /// More values: some given ones, and all that differ from one of them in one character.
    neighbours: Option<Neighbours>,
    /// More values: those of the nodes of one of the reference's graphs.
    from_graph: Option<FromGraph>,
    /// The laws to hold the values to. The default is all but `keys`.
    laws: Option<Vec<Law>>,
    /// Requests to send before the values.
    #[serde(default)]
    steps: Vec<String>,
    /// The [grid] table by which values are drawn.
    show: Option<At<String>>,
}

impl Kind for Order {
    type Keys = Keys;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<Order>>> {
        let (neighbours, from_graph) = (keys.neighbours.as_ref(), keys.from_graph.as_ref());
        let values = values::gather(&keys.values, neighbours, from_graph, resolver)?;

        let laws = keys.laws.clone().unwrap_or(Law::DEFAULT.into());
        if laws.is_empty() {
            let help = "list at least one, or leave the key out for all but `keys`";
            return Err(resolver.error("`laws` is empty", help));
        }

        let case = Order {
            values: Blob::new(values.join("\n")),
            laws,
            steps: keys.steps.clone(),
            grid: resolver.grid(keys.show.as_ref())?,
        };
        Ok(vec![Resolved::single(None, case)])
    }

    fn replay(&self, subject: &Subject, _: &Failed) -> Judged<Option<Replay>> {
        Ok(Some(Replay {
            caveat: Some(Caveat::ComparesByProbe),
            ..subject.replay_by_probe(&self.failing_requests(subject)?)
        }))
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        Ok(subject.conclude(self.examine(subject)))
    }
}

#[cfg(test)]
mod tests {
    use crate::check::fake::FakeRunner;
    use crate::check::testing::judge;
    use crate::results::{Mistake, OrderFault, Reason};
    use std::collections::BTreeMap;

    /// The fault of a probe of the numbers below `count`, with this `<`.
    fn fault(count: u32, less: fn(u32, u32) -> bool) -> Option<OrderFault> {
        let probe = FakeRunner::new(move |asked| {
            let mut slots: Vec<u32> = Vec::new();
            asked.probe(|request| Some(answer(request, &mut slots, less)))
        });
        fault_of(&format!("values = ['{{0..{count}}}']"), &probe)
    }

    fn fault_of(keys: &str, probe: &FakeRunner) -> Option<OrderFault> {
        let table = format!("kind = 'order'\nprogram = 'main'\n{keys}");
        match judge(&table, None, probe).reason {
            Reason::Passed => None,
            Reason::Wrong(Mistake::Order(fault, _)) => Some(fault),
            other => panic!("{other}"),
        }
    }

    fn answer(request: &str, slots: &mut Vec<u32>, less: fn(u32, u32) -> bool) -> String {
        match request.split(' ').collect::<Vec<_>>()[..] {
            ["value", number] => slots.push(number.parse().unwrap()),
            ["compare", a, b] => {
                let [a, b] = [a, b].map(|slot| slots[slot.parse::<usize>().unwrap()]);
                return "=".repeat(usize::from(a == b)) + &"<".repeat(usize::from(less(a, b)));
            }
            ["sort"] => {
                let mut sorted: Vec<usize> = (0..slots.len()).step_by(2).collect();
                sorted.sort_by_key(|&slot| slots[slot]);
                return sorted.iter().map(|slot| format!("{slot} ")).collect();
            }
            _ => {}
        }
        String::new()
    }

    /// The fault of a probe with a right order, whose map files each slot's number under `key`.
    fn map_fault(key: fn(u32, usize) -> u32) -> Option<OrderFault> {
        let probe = FakeRunner::new(move |asked| {
            let (mut slots, mut map) = (Vec::new(), BTreeMap::new());
            asked.probe(|request| {
                let Some((operation @ ("insert" | "find"), slot)) = request.split_once(' ') else {
                    return Some(answer(request, &mut slots, |a, b| a < b));
                };
                let slot: usize = slot.parse().unwrap();
                let key = key(slots[slot], slot);
                if operation == "insert" {
                    map.entry(key).or_insert(slot);
                }
                Some(map.get(&key).map(usize::to_string).unwrap_or_default())
            })
        });
        fault_of("values = ['{0..9}']\nlaws = ['keys']", &probe)
    }

    #[test]
    fn a_map_must_keep_values_apart_and_find_their_twins() {
        assert_eq!(map_fault(|value, _| value), None);
        let halved = map_fault(|value, _| value / 2);
        assert_eq!(halved, Some(OrderFault::SharesAKey));
        let by_slot = map_fault(|_, slot| slot as u32);
        assert_eq!(by_slot, Some(OrderFault::LostAsAKey));
    }

    #[test]
    fn any_strict_total_order_passes() {
        assert_eq!(fault(9, |a, b| a > b), None);
        assert_eq!(fault(300, |a, b| a < b), None);
    }

    #[test]
    fn each_broken_law_is_named() {
        let neither_way = OrderFault::LessNeitherWay { ignored: None };
        assert_eq!(fault(9, |a, b| a <= b), Some(OrderFault::LessThanItself));
        assert_eq!(fault(9, |a, b| a != b), Some(OrderFault::LessBothWays));
        assert_eq!(fault(9, |a, b| a / 2 < b / 2), Some(neither_way));
        assert_eq!(
            fault(3, |a, b| (a + 1) % 3 == b),
            Some(OrderFault::NotTransitive)
        );
    }

    #[test]
    fn a_cycle_is_found_among_too_many_values_to_compare_them_all() {
        let wraps_round = |a: u32, b: u32| a != b && (a < b) == (a.abs_diff(b) < 200);
        assert_eq!(fault(300, wraps_round), Some(OrderFault::NotTransitive));
    }
}
