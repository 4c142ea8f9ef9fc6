; For programs that test the operating system. A check that fails stops the run at its line.

call	macro				; offset in the library in a6
	jsr	-\1(a6)
	endm

expect	macro				; size, value, operand
	cmp.\1	#\2,\3
	beq.s	.ok\@
	illegal
.ok\@
	endm

string	macro				; address register, text
	lea	.text\@(pc),\1
	bra.s	.over\@
.text\@	dc.b	\2,0
	even
.over\@
	endm

library	macro				; name: opens it into a6
	movea.l	4.w,a6
	string	a1,\1
	call	408			; OldOpenLibrary
	movea.l	d0,a6
	endm

open	macro				; name, mode: the handle goes to d0 and d7
	string	a0,\1
	move.l	a0,d1
	move.l	#\2,d2
	call	30
	move.l	d0,d7
	endm

transfer	macro			; 42 to read or 48 to write, buffer, length: with handle d7
	move.l	d7,d1
	move.l	#\2,d2
	moveq	#\3,d3
	call	\1
	endm

pass	macro
	moveq	#0,d0
	rts
	endm

	movea.l	4.w,a6
