; The ship and the meteor. Each is 32 pixels wide, so two attached pairs side by side, and between
; them they use all eight sprites.

ACTOR_BYTES         equ   4
ACTOR_HEIGHT        equ   40
ACTOR_SIZE          equ   ACTOR_HEIGHT*ART_PLANES*ACTOR_BYTES ; unpacked
ACTOR_SPRITE_SIZE   equ   (ACTOR_HEIGHT+2)*4

; From the game's coordinates to the top left corner of the art
ACTOR_LEFT          equ   28
SHIP_TOP            equ   30
METEOR_TOP          equ   6

        section code,code

load_actors:
        lea     ship_art,a0
        lea     ship_image,a1
        bsr.s   .unpack
        lea     meteor_art,a0
        lea     meteor_image,a1
        bsr.s   .unpack
        lea     blast_art,a0
        lea     blast_image,a1
        bsr.s   .unpack
        lea     ship_colours,a0
        lea     COLOR00+2*17(a5),a1
        bsr     load_colours
        lea     meteor_colours,a0
        lea     COLOR00+2*25(a5),a1
        bsr     load_colours
        lea     ship_image,a0
        lea     ship_sprites,a1
        moveq   #LOW_COLOURS,d1
        bra.s   paint_actor
.unpack:
        moveq   #ACTOR_BYTES,d0
        bra     unpack_art

; Gives the meteor the image at a0.
paint_meteor:
        lea     meteor_sprites,a1
        moveq   #HIGH_COLOURS,d1

; Fills the four sprites at a1 from the image at a0, in the colours d1.
paint_actor:
        movem.l a0-a1,-(sp)
        bsr.s   .half
        movem.l (sp)+,a0-a1
        addq.l  #2,a0
        lea     2*ACTOR_SPRITE_SIZE(a1),a1
.half:  moveq   #ACTOR_BYTES,d0
        moveq   #ACTOR_HEIGHT,d2
        bra     paint_pair

place_actors:
        lea     ship_sprites,a0
        move.w  ship_x,d0
        move.w  #SHIP_Y+SHIP_TOP,d1
        bsr.s   .place
        lea     meteor_sprites,a0
        move.w  meteor_x,d0
        move.w  meteor_y,d1
        addq.w  #METEOR_TOP,d1
.place: add.w   #ACTOR_LEFT,d0
        moveq   #ACTOR_HEIGHT,d2
        movem.w d0-d1,-(sp)
        bsr     place_pair
        movem.w (sp)+,d0-d1
        add.w   #16,d0
        lea     2*ACTOR_SPRITE_SIZE(a0),a0
        bra     place_pair

        section variables,data

actor_sprites:
next_sprite         set   0
        rept    SPRITES
        dc.l    meteor_sprites+next_sprite*ACTOR_SPRITE_SIZE
next_sprite         set   next_sprite+1
        endr

        section buffers,bss

ship_image:         ds.b  ACTOR_SIZE
meteor_image:       ds.b  ACTOR_SIZE
blast_image:        ds.b  ACTOR_SIZE

        section chip_buffers,bss_c

meteor_sprites:     ds.b  4*ACTOR_SPRITE_SIZE   ; first, so that it passes in front of the ship
ship_sprites:       ds.b  4*ACTOR_SPRITE_SIZE
