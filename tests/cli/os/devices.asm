; The moments at which the CIAs and Paula change state. Each case is swept across its edge.

CIAA	equ	$bfe001
TALO	equ	$400
TAHI	equ	$500
TBLO	equ	$600
TBHI	equ	$700
TODLO	equ	$800
ICR	equ	$d00
CRA	equ	$e00
CRB	equ	$f00

	section	code,code_c

	lea	$dff000,a5
	lea	CIAA,a3
	lea	results,a6
	move.l	#stamp,$70.w
	move.b	#$81,ICR(a3)

; Starts timer A in a mode, writes a register some ticks later, and records the timer and ICR.
around	macro				; CRA, register, value
	moveq	#22,d7
.next\@	bsr	newline
	move.b	#0,CRA(a3)
	move.b	#14,TALO(a3)
	move.b	#0,TAHI(a3)
	tst.b	ICR(a3)
	move.b	#\1,CRA(a3)
	move.w	d7,d0
	lsl.w	d0,d2
	lsl.w	d0,d2
	move.b	#\3,\2(a3)
	move.b	TALO(a3),(a6)+
	move.b	ICR(a3),(a6)+
	addq.w	#2,d7
	cmp.w	#34,d7
	bne.s	.next\@
	endm

	around	$01,TALO,64		; a new latch in the tick of the reload
	around	$01,CRA,$00		; stopping
	around	$01,CRA,$11		; a forced load
	around	$09,CRA,$01		; leaving one-shot mode
	around	$09,TAHI,1		; restarting a one-shot

	move.b	#0,TODLO(a3)		; when TOD counts a frame
.frame:	tst.b	TODLO(a3)
	beq.s	.frame
	move.w	6(a5),(a6)+

; Plays for a while, turns DMA off and lets the channel run down. Its interrupts are recorded.
play	macro				; ADKCON, lines
	move.w	#$8000|\1,$9e(a5)
	move.w	#$0080,$9c(a5)
	move.w	#$c080,$9a(a5)
	bsr	newline
	move.w	#$8201,$96(a5)
	moveq	#\2,d1
	bsr	lines
	move.w	#$0001,$96(a5)
	moveq	#9,d1
	bsr	lines
	move.w	#$0080,$9a(a5)
	move.w	#$7fff,$9e(a5)
	moveq	#20,d1
	bsr	lines
	endm

	move.l	#results,$a0(a5)
	move.w	#2,$a4(a5)
	move.w	#400,$a6(a5)
	play	$00,0			; off before the first word has come
	play	$00,12
	play	$01,12			; modulating volume
	play	$10,12			; modulating period
	play	$11,12			; both

	move.w	#30,$32(a5)		; the serial buffer and shift register empty in turn
	bsr	newline
	move.w	#$100+'o',$30(a5)
	move.w	#$100+'k',$30(a5)
	moveq	#5,d7
.send:	move.w	$18(a5),d2
	and.w	#$3000,d2
	move.w	d2,(a6)+
	moveq	#25,d0
.wait:	dbf	d0,.wait
	dbf	d7,.send
	move.w	#$600d,(a6)+
.idle:	bra.s	.idle

stamp:	move.w	6(a5),(a6)+
	move.w	#$0080,$9c(a5)
	rte

lines:	dbf	d1,.more
	rts
.more:	bsr.s	newline
	bra.s	lines

newline:
	move.b	6(a5),d0
.same:	cmp.b	6(a5),d0
	beq.s	.same
	rts

results:
	dcb.w	100,0
