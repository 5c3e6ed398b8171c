//! Statements.

use super::Rewriter;
use crate::{Result, refuse};

impl Rewriter {
    pub(super) fn statement(&mut self) -> Result<()> {
        match self.peek() {
            "_Pragma" => return self.after_pragma(),
            "__attribute__" => return self.copy_annotation().and_then(|()| self.statement()),
            "{" | "if" | "while" | "switch" | "do" | "for" | "case" | "return" | "goto"
            | "break" | "continue" | "asm" | "__asm" | "__asm__" => {}
            _ if self.is_at_name() && self.peek_at(1) == ":" => {}
            _ => return self.simple_statement(),
        }
        match &*self.copy()? {
            "{" => self.scoped(|this| {
                while !this.copy_if("}") {
                    this.statement()?;
                }
                Ok(())
            }),
            keyword @ ("if" | "while" | "switch") => {
                self.parenthesised_condition()?;
                self.statement()?;
                if keyword == "if" && self.copy_if("else") { self.statement() } else { Ok(()) }
            }
            "do" => {
                self.statement()?;
                self.copy_only("while")?;
                self.parenthesised_condition()?;
                self.copy_only(";")
            }
            "for" => self.scoped(Self::for_loop),
            "case" => {
                self.copy_expression(Self::assignment)?;
                self.copy_only(":")
            }
            "return" => {
                if self.peek() != ";" {
                    self.copy_expression(|this| {
                        let value = this.expression()?;
                        this.convert(value, &this.result.clone())
                    })?;
                }
                self.copy_only(";")
            }
            "goto" => self.copy().and_then(|_| self.copy_only(";")),
            "break" | "continue" => self.copy_only(";"),
            "asm" | "__asm" | "__asm__" => self.assembly(),
            _label => self.copy_only(":").and_then(|()| self.statement()),
        }
    }

    /// Unrolling gains nothing where each step is a hundred instructions, and a driver that inlines
    /// every call would take minutes over the result.
    fn after_pragma(&mut self) -> Result<()> {
        let (is_unroll, start) = (self.peek_at(2) == "\"unroll\"", self.text.len());
        self.copy_annotation()?;
        let (end, before) = (self.text.len(), self.arithmetic);
        self.statement()?;
        if is_unroll && self.arithmetic > before {
            self.text.replace_range(start..end, " ");
        }
        Ok(())
    }

    fn simple_statement(&mut self) -> Result<()> {
        if self.starts_type(self.peek()) {
            return self.declaration();
        }
        if self.peek() != ";" {
            self.copy_expression(Self::expression)?;
        }
        self.copy_only(";")
    }

    fn condition(&mut self) -> Result<()> {
        self.copy_expression(|this| this.expression().and_then(|value| this.truth(value))).map(drop)
    }

    fn parenthesised_condition(&mut self) -> Result<()> {
        self.copy_only("(")?;
        self.condition()?;
        self.copy_only(")")
    }

    fn for_loop(&mut self) -> Result<()> {
        self.copy_only("(")?;
        self.simple_statement()?;
        if self.peek() != ";" {
            self.condition()?;
        }
        self.copy_only(";")?;
        if self.peek() != ")" {
            self.copy_expression(Self::expression)?;
        }
        self.copy_only(")")?;
        self.statement()
    }

    /// Its operands are in the parentheses within the outer ones.
    fn assembly(&mut self) -> Result<()> {
        while &*self.copy()? != "(" {}
        while !self.copy_if(")") {
            if &*self.copy()? == "(" {
                if self.copy_expression(Self::expression)?.ty.is_double() {
                    refuse!("inline assembly on a `double` has no software form");
                }
                self.copy_only(")")?;
            }
        }
        self.copy_only(";")
    }
}
