# `make` builds pong, `make run` plays it and `make test` runs its scenarios.

HUNKER ?= hunker

# main.o comes first: AmigaDOS starts a program at its first byte.
OBJECTS = main.o ball.o paddles.o court.o machine.o

pong: $(OBJECTS)
	$(HUNKER) link -bamigahunk -o $@ $(OBJECTS)

%.o: %.asm $(wildcard *.i ../common/*.i)
	$(HUNKER) asm -quiet -Fhunk -kick1hunks -linedebug -o $@ $<

run: pong
	$(HUNKER) run pong

test:
	$(HUNKER) test

clean:
	rm -f pong $(OBJECTS)

.PHONY: run test clean
