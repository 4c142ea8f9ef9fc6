; The part of the operating system that must run on the 68000: whatever waits, takes time or calls
; the program back. The rest is Rust, which finds these routines by their labels and is reached from
; here by `hook`. Library functions keep every register but d0, d1, a0 and a1.
;
; After a change: hunker asm -Fhunkexe -kick1hunks -o kernel.hunk kernel.asm

CUSTOM		equ	$dff000
DMACONR		equ	$002
VPOSR		equ	$004
INTENAR		equ	$01c
INTREQR		equ	$01e
COP2LC		equ	$084
INTREQ		equ	$09c
CIAA_CRA	equ	$bfee01

IntVects	equ	84		; in ExecBase
ThisTask	equ	276
gb_LOFlist	equ	50
gb_VBCounter	equ	500
tc_SigRecvd	equ	26
mp_MsgList	equ	20
is_Data		equ	14
sl_Request	equ	16		; in a list of servers
cia_Icr		equ	34		; in a CIA resource
cia_Enabled	equ	40
cia_Pending	equ	41
cia_Vectors	equ	64

hook	macro				; runs the Rust function named after this line's label
	dc.w	$a000
	endm

	section	kernel,code

; ---- Ways back from Rust

; Makes the register writes that are on the stack: each a negative address and a word.
WriteChips:
	move.l	a0,-(sp)
	movea.l	4(sp),a0
	move.w	8(sp),(a0)
	movea.l	(sp)+,a0
	addq.l	#6,sp
	tst.b	(sp)
	bmi.s	WriteChips
Return:	rts

; Takes as long as the work that Rust did in no time. The count is on the stack.
Spend:	subq.l	#1,(sp)
	bne.s	Spend
	addq.l	#4,sp
	rts

ProgramEnd:
	hook
DefaultTrap:
	hook
Exception:
	hook

; ---- Interrupts

level	macro				; its bits in INTREQ, and the highest of them
	movem.l	d0-d1/a0-a1/a5-a6,-(sp)
	move.w	#\1,d0
	moveq	#\2+1,d1
	bra	Dispatch
	endm

Level1:	level	$0007,2
Level2:	level	$0008,3
Level3:	level	$0070,6
Level4:	level	$0780,10
Level5:	level	$1800,12
Level6:	level	$6000,14

; Calls the handler of the highest request with d1 = the active requests, a0 = the custom chips,
; a1 = its data and a6 = ExecBase. A request that has no handler is cleared.
Dispatch:
	lea	CUSTOM,a0
	and.w	INTENAR(a0),d0
	and.w	INTREQR(a0),d0
	beq.s	.done
.find:	subq.w	#1,d1
	btst	d1,d0
	beq.s	.find
	movea.l	4.w,a6
	moveq	#12,d0
	mulu	d1,d0
	movem.l	IntVects(a6,d0.w),a1/a5
	move.l	a5,d0
	beq.s	.clear
	move.w	INTENAR(a0),d1
	and.w	INTREQR(a0),d1
	jsr	(a5)
	bra.s	.done
.clear:	bset	d1,d0
	move.w	d0,INTREQ(a0)
.done:	movem.l	(sp)+,d0-d1/a0-a1/a5-a6
	rte

; The handler of a shared interrupt: calls the servers in list a1 until one clears the Z flag.
RunServers:
	move.l	a2,-(sp)
	move.w	sl_Request(a1),-(sp)
	movea.l	(a1),a2
.next:	tst.l	(a2)
	beq.s	.done
	lea	CUSTOM,a0
	movem.l	is_Data(a2),a1/a5
	movea.l	(a2),a2
	jsr	(a5)
	beq.s	.next
.done:	move.w	(sp)+,CUSTOM+INTREQ
	movea.l	(sp)+,a2
	rts

RunSoftInterrupts:
	move.w	#$0004,CUSTOM+INTREQ
NextSoftInterrupt:
	hook				; d0 = the next that was caused, or 0
	tst.l	d0
	beq	Return
	movea.l	d0,a1
	movem.l	is_Data(a1),a1/a5
	movea.l	4.w,a6
	jsr	(a5)
	bra.s	NextSoftInterrupt

; a1 = GfxBase
GraphicsServer:
	move.l	gb_LOFlist(a1),COP2LC(a0)
	addq.l	#1,gb_VBCounter(a1)
	moveq	#0,d0
	rts

; a1 = a CIA resource
CiaServer:
	movem.l	d2/a2,-(sp)
	movea.l	cia_Icr(a1),a0
	move.b	(a0),d0
	or.b	cia_Pending(a1),d0
	moveq	#$1f,d2
	and.b	d0,d2
	and.b	cia_Enabled(a1),d2
	eor.b	d2,d0
	move.b	d0,cia_Pending(a1)
	lea	cia_Vectors(a1),a2
.next:	lsr.b	#1,d2
	bcc.s	.skip
	movem.l	(a2),a1/a5
	move.l	a5,d0
	beq.s	.skip
	movea.l	4.w,a6
	lea	CUSTOM,a0
	jsr	(a5)
.skip:	lea	12(a2),a2
	tst.b	d2
	bne.s	.next
	movem.l	(sp)+,d2/a2
	moveq	#0,d0
	rts

; Acknowledges a key with a pulse of over 85 microseconds. The code stays in the CIA.
KeyboardHandler:
	bset	#6,CIAA_CRA
	moveq	#64,d0
.hold:	dbf	d0,.hold
	bclr	#6,CIAA_CRA
	rts

; ---- exec.library

; d0 = the signals to wait for
Wait:	movea.l	ThisTask(a6),a0
.poll:	move.l	tc_SigRecvd(a0),d1
	and.l	d0,d1
	beq.s	.poll
	eor.l	d1,tc_SigRecvd(a0)
	move.l	d1,d0
	rts

; a0 = the port
WaitPort:
	movea.l	mp_MsgList(a0),a1
	tst.l	(a1)
	beq.s	WaitPort
	move.l	a1,d0
	rts

; d0 bytes from a0 to a1
CopyMem:
	move.w	a0,d1
	lsr.w	#1,d1
	bcs.s	CopyBytes
	move.w	a1,d1
	lsr.w	#1,d1
	bcs.s	CopyBytes
CopyMemQuick:
	subq.l	#4,d0
	bcs.s	.rest
.long:	move.l	(a0)+,(a1)+
	subq.l	#4,d0
	bcc.s	.long
.rest:	addq.l	#4,d0
CopyBytes:
	subq.l	#1,d0
	bcs	Return
	move.b	(a0)+,(a1)+
	bra.s	CopyBytes

; Hands RawDoFmt's text, with its closing zero, to routine a2. Returns d0.
PutCharacters:
	movem.l	d0/a3,-(sp)
NextCharacter:
	hook				; d0 = the character
	move.w	d0,-(sp)
	jsr	(a2)
	tst.w	(sp)+
	bne.s	NextCharacter
	movem.l	(sp)+,d0/a3
	rts

; ---- graphics.library

; This and WaitTOF keep every register.
WaitBlit:
	tst.w	CUSTOM+DMACONR
.busy:	btst	#6,CUSTOM+DMACONR
	bne.s	.busy
	rts

; It watches the beam, so it returns even with interrupts off.
WaitTOF:
	btst	#0,CUSTOM+VPOSR+1
	beq.s	WaitTOF
.low:	btst	#0,CUSTOM+VPOSR+1
	bne.s	.low
	rts

VBeamPos:
	move.l	CUSTOM+VPOSR,d0
	lsr.l	#8,d0
	and.l	#$1ff,d0
	rts

; ---- dos.library

; d1 = frames
Delay:	subq.l	#1,d1
	bmi	Return
	bsr.s	WaitTOF
	bra.s	Delay

; ---- cia.resource

; Sets or clears the pending flags in d0, and returns the old ones.
SetICR:	movea.l	cia_Icr(a6),a0
	move.b	(a0),d1
ChangeIcrFlags:
	hook				; d1 = the flags that the chip held
