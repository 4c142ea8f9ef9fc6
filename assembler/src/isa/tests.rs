use std::fmt::Write;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::form::{Form, Slot};
use super::target::SWITCHES;
use super::*;
use crate::optimize::rules;
use crate::{Format, Options, assemble};

fn bytes_of(source: &str, target: Target) -> Result<Vec<u8>, String> {
    let options = Options { format: Format::Object, target, ..Options::default() };
    let mut assembly = assemble("test.s".as_ref(), &options, &mut [("test.s", source)]);
    let error = assembly.diagnostics.iter().find(|it| it.severity == crate::Severity::Error);
    match error {
        Some(error) => Err(format!(
            "{}: {}",
            error.message,
            String::from_utf8_lossy(assembly.sources.line_text(error.span.unwrap()))
        )),
        None => Ok(assembly.hunks.pop().map(|hunk| hunk.data).unwrap_or_default()),
    }
}

/// Disassembles each of these starts of an instruction, and assembles the text. Gives their number.
fn round_trip(cpus: Cpus, candidates: impl Iterator<Item = Vec<u8>>) -> usize {
    let (mut source, mut code, mut lines) = (String::from("\torg $100000\n"), Vec::new(), Vec::new());
    for bytes in candidates {
        let decoded = disassemble(&bytes, 0x10_0000 + code.len() as u32, cpus);
        if let Some(instruction) = decoded.filter(|it| it.assembles_to(&bytes[..it.length], cpus)) {
            writeln!(source, "\t{instruction}").unwrap();
            code.extend(&bytes[..instruction.length]);
            lines.push((code.len(), instruction));
        }
    }
    let again = bytes_of(&source, Target::plain(cpus)).unwrap();
    let same = code.iter().zip(&again).take_while(|(a, b)| a == b).count();
    assert!(again == code, "{}", lines.iter().find(|(end, _)| *end > same).unwrap().1);
    lines.len()
}

#[test]
fn every_68000_opcode_word_assembles_back() {
    let words =
        (0..=u16::MAX).map(|word| [word, 0x0012, 0x0034, 0x0056, 0x0078].map(u16::to_be_bytes).concat());
    // All the words that a 68000 executes, and `illegal`.
    assert_eq!(round_trip(Cpus::M68000, words), 45_816);
}

#[test]
fn every_form_assembles_back_with_random_fields() {
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    for cpus in [Cpus::M68020.and(Cpus::M68881).and(Cpus::M68851), Cpus::M68030, Cpus::M68040, Cpus::M68060] {
        let forms: Vec<&Form> = table::forms().filter(|form| form.cpus.meets(cpus)).collect();
        let candidates = forms.iter().cycle().take(forms.len() * 12).map(|form| {
            let opcode = rng.random::<u64>() & !form.zeros & !form.coprocessor_field.insert(7)
                | form.coprocessor_field.insert(1)
                | form.ones;
            [&opcode.to_be_bytes()[8 - 2 * usize::from(form.words)..], &rng.random::<[u8; 22]>()[..]].concat()
        });
        assert!(round_trip(cpus, candidates) > forms.len() * 6);
    }
}

#[test]
fn each_rule_does_what_its_example_shows() {
    let source = |lines: &str| format!("none freg\nlabel:\tnop\n\t{}\n", lines.replace(" / ", "\n\t"));
    for rule in rules() {
        let (before, after) = rule.example.split_once(" → ").unwrap();
        let holds = |&cpus: &Cpus| {
            let mut target = Target::default();
            target.cpus = cpus;
            rule.needs.iter().for_each(|&switch| target.turn_on(switch));
            let optimised = bytes_of(&source(before), target);
            let [before, after] = [before, after].map(|lines| bytes_of(&source(lines), Target::plain(cpus)));
            optimised.is_ok() && optimised == after && optimised != before
        };
        assert!([Cpus::M68000, Cpus::M68020.and(Cpus::M68881)].iter().any(holds), "{}", rule.example);
    }
}

/// Holds the table that ends a page to the code. `RECORD=1` rewrites it.
fn check_page(name: &str, table: &str) {
    let path = format!("{}/../docs/{name}", env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(&path).unwrap();
    let start = page.find(table.lines().next().unwrap()).unwrap();
    if std::env::var_os("RECORD").is_some() {
        return std::fs::write(path, [&page[..start], table].concat()).unwrap();
    }
    assert!(&page[start..] == table, "docs/{name} is out of date; `RECORD=1 cargo test` rewrites it");
}

#[test]
fn the_manual_lists_every_form() {
    let mut rows: Vec<[String; 4]> = Vec::new();
    for form in table::forms().filter(|form| form.meant.is_none()) {
        let name = form.names.split(' ').next().unwrap();
        let names: Vec<String> = form.family.iter().map(|(member, _)| name.replace('*', member)).collect();
        let sizes = form.sizes.iter().map(|(size, _)| size.letter()).collect();
        let slot = |&slot: &Slot| match slot {
            Slot::Ea(modes) if modes.notation().count() > 2 => table::category(modes),
            _ => slot.notation().join(" or "),
        };
        let operands = form.slots.iter().map(slot).collect::<Vec<_>>().join(", ").replace(", {", "{");
        let operands = if operands.is_empty() { operands } else { format!("`{operands}`") };
        let cpus = if form.cpus == Cpus::FROM_68000 { String::new() } else { form.cpus.to_string() };
        match rows.last_mut() {
            Some(last) if [&last[0], &last[1], &last[3]] == [&names.join(" "), &sizes, &cpus] => {
                last[2] += &format!("<br>{operands}")
            }
            _ => rows.push([names.join(" "), sizes, operands, cpus]),
        }
    }
    let rows: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    check_page(
        "instructions.md",
        &format!("| Instruction | Sizes | Operands | CPU |\n|---|---|---|---|\n{rows}"),
    );
}

#[test]
fn the_manual_lists_every_rule() {
    let mut table = String::from("| Source | Becomes | Needs |\n|---|---|---|\n");
    for rule in rules() {
        let (before, after) = rule.example.split_once(" → ").unwrap();
        let after =
            if after.is_empty() { "nothing".into() } else { format!("`{}`", after.replace(" / ", "`, `")) };
        let needs = SWITCHES.iter().filter(|(switch, ..)| rule.needs.contains(switch));
        let needs: Vec<_> = needs
            .map(|(_, option, flag)| format!("`{}`", if flag.is_empty() { option } else { flag }))
            .collect();
        writeln!(table, "| `{before}` | {after} | {} |", needs.join(", ")).unwrap();
    }
    check_page("optimisations.md", &table);
}
