; Interrupt code installed through exec and cia.resource, and the CPU's modes.
	include	"calls.i"

	expect	w,0,$dff01c		; all is off until the first call
	move.w	#$0020,$dff096		; and what the program has turned off stays off
	call	120			; Disable
	call	120
	call	126			; Enable
	expect	w,$202c,$dff01c
	call	126
	expect	w,$602c,$dff01c
	move.w	$dff002,d0
	and.w	#$7ff,d0
	expect	w,$03d0,d0

	moveq	#5,d0
	lea	vertb(pc),a1
	call	168			; AddIntServer
	moveq	#10,d1
	bsr	frames
	moveq	#5,d0
	lea	vertb(pc),a1
	call	174			; RemIntServer
	moveq	#2,d1
	bsr	frames
	expect	w,10,vertb+22

	moveq	#7,d0
	lea	audio(pc),a1
	call	162			; SetIntVector
	move.w	#$8080,$dff09a
	move.w	#$8080,$dff09c
	lea	soft(pc),a1
	call	180			; Cause
	nop
	expect	w,1,audio+22
	expect	w,1,soft+22

	string	a1,"ciab.resource"
	call	498			; OpenResource
	movea.l	d0,a6
	moveq	#0,d0
	lea	timer(pc),a1
	call	6			; AddICRVector
	expect	l,0,d0
	moveq	#0,d0
	lea	soft(pc),a1
	call	6			; the timer is taken
	expect	l,timer,d0
	move.b	#7000&255,$bfd400	; about twice a frame
	move.b	#7000>>8,$bfd500
	move.b	#$11,$bfde00
	moveq	#10,d1
	bsr	frames
	expect	w,20,timer+22

	lea	peek(pc),a5
	call	30			; Supervisor
	expect	w,$2000,d2
	move.l	sp,d3
	call	150			; SuperState
	move.w	#$2000,sr
	call	156			; UserState
	sub.l	sp,d3
	expect	l,0,d3
	move.w	sr,d2
	clr.b	d2
	expect	w,0,d2

	movea.l	276(a6),a0
	move.l	#trapped,50(a0)		; tc_TrapCode
	trap	#3
	expect	l,35,d2
	pass

frames:	move.w	d1,d4
	movea.l	4.w,a6
	movea.l	156(a6),a6		; GfxBase
.next:	call	270			; WaitTOF
	subq.w	#1,d4
	bne.s	.next
	moveq	#100,d4			; lets the last vertical blank be served
.rest:	dbf	d4,.rest
	movea.l	4.w,a6
	rts

peek:	move.w	sr,d2
	clr.b	d2
	rte

trapped:
	move.l	(sp)+,d2
	rte

handler:
	move.w	#$0080,$9c(a0)
count:	addq.w	#1,(a1)
	moveq	#0,d0
	rts

counter	macro				; code: an Interrupt structure, then the word that it counts in
	ds.b	14
	dc.l	*+8
	dc.l	\1
	dc.w	0
	endm

vertb:	counter	count
audio:	counter	handler
soft:	counter	count
timer:	counter	count
