//! Instructions: encoded at once if nothing can change them, and otherwise kept for the passes.

use super::names::Purpose;
use crate::assembly::PieceKind;
use crate::diagnostic::{Kind, Outcome};
use crate::expr::Expr;
use crate::fields::{Reach, Statement};
use crate::isa::{Instruction, Mnemonic, Problem};
use crate::parse::Assembler;
use crate::section::{Content, Pending};
use crate::symbols::{BuiltIn, Values};
use crate::syntax::Parser;

impl Assembler<'_> {
    #[inline]
    pub(crate) fn instruction(&mut self, mnemonic: Mnemonic, statement: &mut Statement) -> Outcome {
        if !mnemonic.takes_operands() {
            statement.text = &statement.text[..statement.at];
        }
        let (start, size, target) = (statement.at, statement.size, self.options.target);
        let grammar =
            |parser: &mut Parser, field: &[u8]| Instruction::parse(mnemonic, size, field, &target, parser);
        let instruction = self.operand(statement, (Reach::All, Purpose::Instruction), &grammar)?;
        if let Some((list, bytes)) = instruction.moved_registers() {
            self.symbols.update(BuiltIn::MovemRegisters, Expr::Int(list.mask().into()));
            self.symbols.update(BuiltIn::MovemBytes, Expr::Int(bytes));
        }
        self.add_instruction(instruction, statement, start)
    }

    /// Parses an instruction that is not in the source.
    pub(crate) fn detached_instruction(
        &mut self,
        mnemonic: Mnemonic,
        field: &[u8],
    ) -> Result<Instruction, Problem> {
        let target = self.options.target;
        self.parse(field, Purpose::Instruction, &|parser: &mut Parser, field: &[u8]| {
            Instruction::parse(mnemonic, None, field, &target, parser)
        })
    }

    /// Its operands start at `field`.
    #[inline]
    pub(crate) fn add_instruction(
        &mut self,
        mut instruction: Instruction,
        statement: &Statement,
        field: usize,
    ) -> Outcome {
        if self.options.align_instructions && self.align_to_word() {
            let message = "this instruction would be at an odd address, so a zero byte goes before it";
            self.report(
                Kind::AutoAligned
                    .at(self.line.span(statement.so_far()), message)
                    .help("put `even` before it"),
            );
        }
        self.open_piece(PieceKind::Instruction, 0);
        let section = self.sections.current_or_default(&self.options, self.line.whole);
        section.has_instructions = true;
        let values = Values::new(&self.symbols, &self.arena);
        let place = values.place(section.counter.here);
        if instruction.is_constant() {
            instruction.encode(&place, &mut self.code);
            section.append(&self.code.bytes);
            if !self.code.problems.is_empty() {
                std::mem::swap(&mut self.problems, &mut self.code.problems);
                self.report_problems(statement, field..statement.at);
            }
        } else {
            let length = instruction.length(&place, false).bytes;
            let jump_length = match statement.name() {
                _ if !instruction.is_unsized_jump() => 0,
                name if name.eq_ignore_ascii_case(b"bra") => 4,
                name if name.eq_ignore_ascii_case(b"jmp") => 6,
                _ => 0,
            };
            section.push(Content::Instruction(section.instructions.len() as u32), length.into());
            section.instructions.push(Pending {
                instruction,
                span: self.line.span(statement.so_far()),
                jump_length,
            });
        }
        self.check_stored(statement)
    }
}
