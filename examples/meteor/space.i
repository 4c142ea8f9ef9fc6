; The backdrop and the messages: three bitplanes, in three zones with a palette each. The meteor
; comes from behind the title bar and goes behind the planet, since in those two zones the copper
; puts the playfield in front of the sprites.

LINE                equ   SCREEN_BYTES*ART_PLANES
PLANE2              equ   SCREEN_BYTES
PLANE3              equ   2*SCREEN_BYTES

SKY_TOP             equ   28
HORIZON             equ   222
STARS               equ   150
MESSAGE             equ   screen+96*LINE+PLANE3
MESSAGE_HEIGHT      equ   40

; caption TEXT,PLACE,SIZE
caption             macro
        lea     \1,a0
        lea     \2,a1
        moveq   #LINE,d0
        moveq   #\3,d1
        bsr     print_large
        endm

        section code,code

start_screen:
        bsr     place_actors
        lea     actor_sprites,a0
        lea     sprite_pointers,a1
        bsr     point_sprites
        move.l  #screen,d0
        moveq   #ART_PLANES-1,d1
.plane: bsr     set_pointer
        add.l   #SCREEN_BYTES,d0
        dbf     d1,.plane
        lea     copper_list,a0
        move.w  #BPLEN|SPREN,d0
        bra     start_display

show_flight:
        lea     meteor_image,a0
        bsr     paint_meteor
        lea     MESSAGE,a0
        moveq   #MESSAGE_HEIGHT-1,d1
.line:  moveq   #SCREEN_BYTES/4-1,d0
.clear: clr.l   (a0)+
        dbf     d0,.clear
        lea     LINE-SCREEN_BYTES(a0),a0
        dbf     d1,.line
        rts

show_hit:
        lea     blast_image,a0
        bsr     paint_meteor
        move.w  #$f43,d0
        bsr.s   colour_message
        caption hit_text,MESSAGE+14,4
        rts

show_clear:
        move.w  #$6fa,d0
        bsr.s   colour_message
        caption clear_text,MESSAGE+8*LINE+9,2
        rts

; The message is in plane 3, so it is colour 4, or 5 to 7 where it covers a star.
colour_message:
        lea     message_colours+2,a0
        rept    4
        move.w  d0,(a0)
        addq.l  #COPPER_MOVE,a0
        endr
        rts

draw_space:
        bsr     load_font
        bsr     load_actors
        bsr     draw_stars
        bsr     draw_planet
        lea     moon_art,a0
        lea     screen+44*LINE+30,a1
        moveq   #SCREEN_BYTES,d0
        bsr     unpack_art

        lea     screen+PLANE2,a0                ; the title bar
        moveq   #SKY_TOP-1,d1
.line:  moveq   #SCREEN_BYTES/4-1,d0
.fill:  move.l  #-1,(a0)+
        dbf     d0,.fill
        lea     LINE-SCREEN_BYTES(a0),a0
        dbf     d1,.line
        caption title_text,screen+6*LINE+PLANE3+1,2
        caption help_text,screen+10*LINE+20,1
        rts

draw_stars:
        move.l  d4,-(sp)
        moveq   #1,d4                           ; the same seed makes the same sky
        move.w  #STARS-1,d3
.star:  move.w  #HORIZON-SKY_TOP,d0
        bsr.s   .random
        add.w   #SKY_TOP,d0
        move.w  d0,d1
        move.w  #SCREEN_WIDTH,d0
        bsr.s   .random
        bsr     find_pixel
        btst    #0,d3
        beq.s   .dim
        bset    d0,PLANE2(a0)
        btst    #1,d3
        beq.s   .next
.dim:   bset    d0,(a0)
.next:  dbf     d3,.star
        move.l  (sp)+,d4
        rts

; Returns a number below d0.
.random:
        mulu    #25173,d4
        add.w   #13849,d4
        mulu    d4,d0
        swap    d0
        rts

; A parabola for the edge, two lines lower in each plane, and everything under it filled.
draw_planet:
        move.w  #SCREEN_WIDTH-1,d3
.edge:  move.w  d3,d0
        move.w  d3,d1
        sub.w   #SCREEN_WIDTH/2,d1
        muls    d1,d1
        divu    #1000,d1
        add.w   #HORIZON,d1
        bsr     find_pixel
        bset    d0,(a0)
        bset    d0,2*LINE+PLANE2(a0)
        bset    d0,4*LINE+PLANE3(a0)
        dbf     d3,.edge
        lea     screen+HORIZON*LINE,a0
        move.w  #(SCREEN_HEIGHT-HORIZON-1)*LINE/4-1,d1
.fill:  move.l  (a0)+,d0
        or.l    d0,LINE-4(a0)
        dbf     d1,.fill
        rts

; Returns the byte of pixel d0,d1 in a0, and its bit in d0.
find_pixel:
        mulu    #LINE,d1
        lea     screen,a0
        add.l   d1,a0
        move.w  d0,d1
        lsr.w   #3,d1
        add.w   d1,a0
        not.b   d0                              ; bset uses the low three bits, and counts from the right
        rts

        section variables,data

title_text:         dc.b  "METEOR",0
help_text:          dc.b  "< > STEER  R RETRY",0
hit_text:           dc.b  "HIT",0
clear_text:         dc.b  "CLEAR SPACE",0
        even

        section chip,data_c

copper_list:
sprite_pointers:
        copper_moves SPR0PT,2*SPRITES
        copper_moves BPL1PT,2*ART_PLANES
        copper_window
        dc.w    BPLCON0,(ART_PLANES*BPU)|COLOR_ON
        dc.w    BPL1MOD,LINE-SCREEN_BYTES,BPL2MOD,LINE-SCREEN_BYTES
        dc.w    COLOR00,$001

        dc.w    BPLCON2,SPRITES_BEHIND
        dc.w    COLOR00+2*3,$9bf,COLOR00+2*6,$fc3
        shades  COLOR00+2*2,0
        shade   1,$55b
        shade   7,$227
        shade   10,$226
        shade   8,$115
        shade   2,$f80

        copper_wait SKY_TOP
        dc.w    BPLCON2,SPRITES_IN_FRONT
        dc.w    COLOR00+2*1,$336,COLOR00+2*2,$88b,COLOR00+2*3,$dde
message_colours:
        copper_moves COLOR00+2*4,4

        copper_wait COPPER_WRAP
        copper_wait HORIZON
        dc.w    BPLCON2,SPRITES_BEHIND
        dc.w    COLOR00+2*1,$136,COLOR00+2*3,$8ef
        shades  COLOR00+2*7,HORIZON+4
        shade   2,$4bf
        shade   3,$39e
        shade   4,$28d
        shade   5,$17c
        shade   5,$16a
        shade   5,$058
        shade   6,$047
        copper_end

        section chip_buffers,bss_c

screen:             ds.b  SCREEN_HEIGHT*LINE
