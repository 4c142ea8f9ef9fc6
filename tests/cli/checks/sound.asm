; A program with no fault, which uses all that the checks watch. Each test breaks one thing in it.
	section	code,code
start:	lea	$dff000,a5
	move.w	#$7fff,$9a(a5)
	move.w	#$7fff,$96(a5)
	lea	stack_top,sp
	move.l	#screen,d0
	lea	plane_pointer,a0
	bsr	point
	move.l	#ball,d0
	bsr	point
	moveq	#6,d1
.unused:
	move.l	#no_sprite,d0
	bsr	point
	dbf	d1,.unused
	move.l	#copper,$80(a5)
	move.w	d0,$88(a5)
	move.l	#beep,$a0(a5)
	move.w	#4,$a4(a5)
	move.w	#400,$a6(a5)
	move.w	#64,$a8(a5)
	move.w	#$83e1,$96(a5)
main:	bsr	wait_frame
	bsr	draw
	addq.w	#1,frames
	bra	main

point:	move.w	d0,6(a0)
	swap	d0
	move.w	d0,2(a0)
	addq.l	#8,a0
	rts

wait_frame:
.leave:	cmp.b	#250,6(a5)
	beq	.leave
.reach:	cmp.b	#250,$dff006
	bne	.reach
	rts

wait_blit:
	btst	#6,2(a5)
	bne	wait_blit
	rts

draw:	bsr	wait_blit
	move.l	#$01000000,$40(a5)
	move.w	#0,$66(a5)
	move.l	#scratch,$54(a5)
	move.w	#50<<6|20,$58(a5)
	bsr	wait_blit ; for the clear
	move.l	#$09f00000,$40(a5)
	move.l	#-1,$44(a5)
	move.w	#0,$64(a5)
	move.w	#38,$66(a5)
	move.l	#tile,$50(a5)
	move.l	#screen+40*60,$54(a5)
	move.w	#32<<6|1,$58(a5)
	rts

	section	chip,data_c
copper:	dc.w	$8e,$2c81,$90,$2cc1
	dc.w	$92,$38,$94,$d0
	dc.w	$100,$1200
	dc.w	$102,0,$104,$24,$108,0
	dc.w	$180,$000
	dc.w	$182,$fff
	dc.w	$1a2,$f00
plane_pointer:
	dc.w	$e0,0,$e2,0
	dc.w	$120,0,$122,0
	dc.w	$124,0,$126,0,$128,0,$12a,0,$12c,0,$12e,0,$130,0,$132,0,$134,0,$136,0,$138,0,$13a,0,$13c,0,$13e,0
	dc.w	$ffff,$fffe
no_sprite:
	dc.l	0
ball:	dc.w	$8080,$8200
	dc.w	$ffff,0,$ffff,0
	dc.w	0,0 ; ends the ball
tile:	dcb.w	32,$aaaa
beep:	dc.b	0,90,127,90,0,-90,-127,-90

	section	planes,bss_c
scratch:
	ds.b	40*50
spare:	ds.b	40*50
screen:	ds.b	40*256

	section	variables,bss
stack:	ds.b	256
stack_top:
frames:	ds.w	2
