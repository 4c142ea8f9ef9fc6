; Catch the falling gems. The joystick moves the basket, and the left mouse button quits.
; Each catch earns a star, and a miss loses them all.

BASKET_Y            equ   216
BASKET_SPEED        equ   3
GEM_SPEED           equ   3
REACH               equ   12                    ; a gem this near the basket's middle falls in
LAST_X              equ   320-16
GROUND_Y            equ   224
MAX_SCORE           equ   18
SPRITE_HEIGHT       equ   8

CUSTOM              equ   $dff000               ; kept in a5
DMACONR             equ   $002
VPOSR               equ   $004
JOY1DAT             equ   $00c
INTENAR             equ   $01c
COP1LC              equ   $080
COPJMP1             equ   $088
DIWSTRT             equ   $08e
DIWSTOP             equ   $090
DDFSTRT             equ   $092
DDFSTOP             equ   $094
DMACON              equ   $096
INTENA              equ   $09a
BPL1PT              equ   $0e0
BPLCON0             equ   $100
BPLCON1             equ   $102
BPLCON2             equ   $104
BPL1MOD             equ   $108
SPR0PT              equ   $120
COLOR00             equ   $180
CIAA_PRA            equ   $bfe001

OldOpenLibrary      equ   -408
CloseLibrary        equ   -414
LoadView            equ   -222
WaitTOF             equ   -270
gb_ActiView         equ   34
gb_copinit          equ   38

        section code,code

start:
        lea     CUSTOM,a5
        move.l  4.w,a6
        lea     graphics_name,a1
        jsr     OldOpenLibrary(a6)
        move.l  d0,a6
        move.l  gb_ActiView(a6),-(sp)           ; save the system's display, DMA and interrupts
        sub.l   a1,a1
        jsr     LoadView(a6)
        jsr     WaitTOF(a6)
        jsr     WaitTOF(a6)
        move.w  DMACONR(a5),-(sp)
        move.w  INTENAR(a5),-(sp)
        move.w  #$7fff,INTENA(a5)
        move.w  #$7fff,DMACON(a5)

        bsr     start_display
main_loop:
        bsr     wait_frame
        bsr     move_basket
        bsr     move_gem
        bsr     draw
        btst    #6,CIAA_PRA                     ; the left mouse button
        bne     main_loop

        move.w  #$7fff,DMACON(a5)               ; put it all back
        move.l  gb_copinit(a6),COP1LC(a5)
        or.l    #$80008000,(sp)                 ; bit 15 means "set these"
        move.w  (sp)+,INTENA(a5)
        move.w  (sp)+,DMACON(a5)
        move.l  (sp)+,a1
        jsr     LoadView(a6)
        move.l  a6,a1
        move.l  4.w,a6
        jsr     CloseLibrary(a6)
        moveq   #0,d0
        rts

move_basket:
        move.w  basket_x,d0
        move.w  JOY1DAT(a5),d1
        btst    #9,d1                           ; left
        beq.s   .right
        subq.w  #BASKET_SPEED,d0
.right: btst    #1,d1
        beq.s   .bounds
        addq.w  #BASKET_SPEED,d0
.bounds:
        cmp.w   #LAST_X,d0
        bhi.s   .done                           ; unsigned, so below 0 is too high as well
        move.w  d0,basket_x
.done:  rts

move_gem:
        addq.w  #GEM_SPEED,gem_y
        cmp.w   #BASKET_Y,gem_y
        blt.s   .done
        move.w  gem_x,d0
        sub.w   basket_x,d0
        add.w   #REACH,d0
        cmp.w   #2*REACH,d0
        bls.s   .caught
        clr.w   score
        bra.s   .next
.caught:
        cmp.w   #MAX_SCORE,score
        beq.s   .next
        addq.w  #1,score
.next:  move.w  seed,d0                         ; another gem, from somewhere else
        mulu    #31421,d0
        add.w   #6927,d0
        move.w  d0,seed
        mulu    #LAST_X/2,d0
        swap    d0
        add.w   #LAST_X/4,d0
        move.w  d0,gem_x
        clr.w   gem_y
.done:  rts

draw:
        lea     basket,a0
        move.w  basket_x,d0
        move.w  #BASKET_Y,d1
        bsr     place_sprite
        lea     gem,a0
        move.w  gem_x,d0
        move.w  gem_y,d1
        bsr     place_sprite

        lea     screen+8*40+2,a1                ; a star for each point, and blanks for the rest
        moveq   #0,d0
.star:  cmp.w   score,d0
        slo     d2
        lea     star,a0
        moveq   #0,d1
.line:  move.b  (a0)+,d3
        and.b   d2,d3
        move.b  d3,(a1,d1.w)
        add.w   #40,d1
        cmp.w   #8*40,d1
        bne.s   .line
        addq.l  #2,a1
        addq.w  #1,d0
        cmp.w   #MAX_SCORE,d0
        bne.s   .star
        rts

; Moves the sprite at a0 to d0,d1, by writing its two control words.
place_sprite:
        add.w   #$80,d0
        add.w   #$2c,d1
        moveq   #0,d2                           ; gathers the ninth bit of each number
        move.b  d1,(a0)
        move.w  d1,d3
        lsl.w   #8,d3
        addx.b  d2,d2
        addq.w  #SPRITE_HEIGHT,d1
        move.b  d1,2(a0)
        lsl.w   #8,d1
        addx.b  d2,d2
        lsr.w   #1,d0
        addx.b  d2,d2
        move.b  d0,1(a0)
        move.b  d2,3(a0)
        rts

; Fills in the copper list's pointers, and starts it with the next frame.
start_display:
        bsr     draw
        lea     pointers,a0
        lea     copper_list,a1
        move.l  a1,COP1LC(a5)
        moveq   #2*9-1,d0
.half:  move.w  (a0)+,2(a1)
        addq.l  #4,a1
        dbf     d0,.half
        bsr     wait_frame
        move.w  d0,COPJMP1(a5)
        move.w  #$83a0,DMACON(a5)               ; bitplanes, copper and sprites
        rts

; Returns as the next frame begins: once a frame, however short the main loop is.
wait_frame:
        btst    #0,VPOSR+1(a5)                  ; set from line 256 on
        beq.s   wait_frame
.low:   btst    #0,VPOSR+1(a5)
        bne.s   .low
        rts

        section variables,data

basket_x:           dc.w  LAST_X/2
gem_x:              dc.w  LAST_X/2
gem_y:              dc.w  0
score:              dc.w  0
seed:               dc.w  1

pointers:           dc.l  screen,basket,no_sprite,gem
        dcb.l   5,no_sprite

star:               dc.b  %00010000
        dc.b    %00010000
        dc.b    %11111110
        dc.b    %01111100
        dc.b    %00111000
        dc.b    %01101100
        dc.b    %01000100
        dc.b    %00000000

graphics_name:      dc.b  "graphics.library",0

        section graphics,data_c                 ; the custom chips can reach only chip RAM

; sky Y,COLOUR: the background from this line down
sky                 macro
        dc.w    (((\1+$2c)&$ff)<<8)|7,$fffe,COLOR00,\2
        endm

copper_list:
        dc.w    BPL1PT,0,BPL1PT+2,0
register            set   SPR0PT
        rept    2*8
        dc.w    register,0
register            set   register+2
        endr
        dc.w    DIWSTRT,$2c81,DIWSTOP,$2cc1,DDFSTRT,$38,DDFSTOP,$d0
        dc.w    BPLCON0,$1200,BPLCON1,0,BPLCON2,$24,BPL1MOD,0
        dc.w    COLOR00,$014,COLOR00+2*1,$fe6
        dc.w    COLOR00+2*17,$fc7,COLOR00+2*18,$b62,COLOR00+2*19,$420
        dc.w    COLOR00+2*21,$fff,COLOR00+2*22,$5ef,COLOR00+2*23,$19e
        sky     48,$125
        sky     88,$236
        sky     120,$447
        sky     146,$658
        sky     168,$968
        sky     186,$c78
        sky     200,$e97
        dc.w    $ffdf,$fffe                     ; the copper counts lines in 8 bits: wait out line 255
        sky     214,$fb7
        sky     GROUND_Y,$5b4
        sky     GROUND_Y+4,$383
        sky     GROUND_Y+16,$262
        dc.w    $ffff,$fffe

; A sprite is two control words, then for each line the low and the high bit of every pixel's
; colour, then two zero words.
basket:             dc.w  0,0
        dc.w    %1111111111111111,%0000000000000000
        dc.w    %1111111111111111,%1111111111111111
        dc.w    %0110011001100110,%0101100110011010
        dc.w    %0101100110011010,%0110011001100110
        dc.w    %0110011001100110,%0101100110011010
        dc.w    %0011100110011100,%0010011001100100
        dc.w    %0010011001100100,%0011100110011100
        dc.w    %0001111111111000,%0001111111111000
        dc.w    0,0

gem:                dc.w  0,0
        dc.w    %0000111100010000,%0000000011110000
        dc.w    %0001110000011000,%0000001111111000
        dc.w    %0011111111111100,%0000000000111100
        dc.w    %0001000000111000,%0001111111111000
        dc.w    %0000100001110000,%0000111111110000
        dc.w    %0000010001100000,%0000011111100000
        dc.w    %0000001011000000,%0000001111000000
        dc.w    %0000000110000000,%0000000110000000
no_sprite:
        dc.w    0,0

        section screen,bss_c

screen:             ds.b  40*256
