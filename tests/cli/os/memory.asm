; exec's memory, lists and fields.
	include	"calls.i"

	expect	w,0,296(a6)		; AttnFlags: a 68000
	expect	b,50,530(a6)		; VBlankFrequency
	suba.l	a1,a1
	call	294			; FindTask
	sub.l	276(a6),d0		; ThisTask
	expect	l,0,d0
	string	a1,"dos.library"
	moveq	#99,d0
	call	552			; OpenLibrary: too new
	expect	l,0,d0

	moveq	#2,d1
	call	216			; AvailMem
	expect	l,$70000,d0
	move.l	#$12345678,$10000
	moveq	#100,d0
	move.l	#$10002,d1		; chip, cleared
	call	198			; AllocMem
	expect	l,$10000,d0
	expect	l,0,$10000
	move.l	#$70000,d0
	moveq	#2,d1
	call	198
	expect	l,0,d0			; no room

	string	a0,"copied!"
	lea	$10001,a1
	moveq	#7,d0
	call	624			; CopyMem
	expect	l,'ied!',$10004
	lea	$10000,a1
	moveq	#100,d0
	call	210			; FreeMem

	moveq	#2,d0
	call	696			; CreatePool
	movea.l	d0,a2
	moveq	#2,d2
.more:	movea.l	a2,a0
	moveq	#50,d0
	call	708			; AllocPooled
	dbf	d2,.more
	movea.l	d0,a1
	call	534			; TypeOfMem
	expect	l,3,d0
	movea.l	a2,a0
	call	702			; DeletePool
	move.l	#$20002,d1		; the largest block of chip RAM
	call	216
	expect	l,$70000,d0

	call	666			; CreateMsgPort
	movea.l	d0,a2
	movea.l	a2,a0
	lea	message(pc),a1
	call	366			; PutMsg
	moveq	#-1,d0
	call	318			; Wait
	expect	l,$80000000,d0
	movea.l	a2,a0
	call	372			; GetMsg
	expect	l,message,d0
	movea.l	a2,a0
	call	372
	expect	l,0,d0
	pass

message:
	ds.b	20
