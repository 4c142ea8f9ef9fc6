HUNKER ?= hunker

game.adf: game
	$(HUNKER) adf game -o $@

game: game.asm
	$(HUNKER) asm -Fhunkexe -kick1hunks -o $@ game.asm

run:
	$(HUNKER) run game.asm --watch

test:
	$(HUNKER) test

clean:
	rm -f game game.adf

.PHONY: run test clean
