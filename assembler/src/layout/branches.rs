//! The bold passes again, for a section in which only branches to its own labels and alignments are
//! left to settle. A large one takes hundreds of passes, so here each is a few additions a branch.

use rustc_hash::FxHashMap;

use super::Changes;
use super::route::Route;
use crate::optimize::Relaxer;
use crate::section::{Content, Placement, Section, padding};

#[derive(Clone, Copy)]
enum Rule {
    /// Its label lies `gap` bytes past the end of node `after`, counted from 1.
    Branch {
        relaxer: Relaxer,
        after: u32,
        gap: i32,
    },
    Align(u32),
}

struct Node {
    /// The bytes since the end of the last node.
    gap: i32,
    size: i32,
    rule: Rule,
    item: u32,
}

pub(super) struct Branches {
    nodes: Vec<Node>,
    /// Zero, and then where each node ends: in this pass if it has been reached, else in the last.
    ends: Vec<i32>,
}

impl Branches {
    /// There are none if anything else may still change.
    pub fn of(route: &Route, section: &Section) -> Option<Self> {
        if section.placement != Placement::Relocatable {
            return None;
        }
        let (mut labels, mut variable, mut gap) = (FxHashMap::default(), Vec::new(), 0i32);
        for step in &route.steps {
            gap = gap.wrapping_add(step.gap);
            match section.items[step.item as usize].content {
                Content::Label(label) => drop(labels.insert(label, (variable.len() as u32, gap))),
                _ => variable.push((step.item, std::mem::take(&mut gap))),
            }
        }
        let mut branches = Self { nodes: Vec::with_capacity(variable.len()), ends: vec![0] };
        let mut end = 0i32;
        for (item, gap) in variable {
            let rule = match section.items[item as usize].content {
                Content::Align { multiple, .. } => Rule::Align(multiple),
                Content::Instruction(index) => {
                    let (label, relaxer) = section.instructions[index as usize].instruction.relaxer()?;
                    let &(after, gap) = labels.get(&label)?;
                    Rule::Branch { relaxer, after, gap }
                }
                _ => return None,
            };
            let size = section.items[item as usize].size;
            end = end.wrapping_add(gap).wrapping_add(size);
            branches.nodes.push(Node { gap, size, rule, item });
            branches.ends.push(end);
        }
        Some(branches)
    }

    pub fn pass(&mut self) -> Changes {
        let mut changes = Changes::default();
        let mut end = 0i32;
        for (index, node) in self.nodes.iter_mut().enumerate() {
            let here = end.wrapping_add(node.gap);
            node.size = match node.rule {
                Rule::Align(multiple) => padding(here, multiple),
                Rule::Branch { relaxer, after, gap } => {
                    let distance = self.ends[after as usize].wrapping_add(gap).wrapping_sub(here);
                    let size = relaxer.length(node.size as u8, distance).into();
                    changes.note(node.size, size);
                    size
                }
            };
            end = here.wrapping_add(node.size);
            self.ends[index + 1] = end;
        }
        changes
    }

    /// Hands the sizes back. The labels have yet to follow them.
    pub fn store(self, section: &mut Section) {
        for node in self.nodes {
            let item = &mut section.items[node.item as usize];
            item.size = node.size;
            if let Content::Instruction(index) = item.content {
                section.instructions[index as usize].instruction.assume_length(node.size as u8);
            }
        }
    }
}
