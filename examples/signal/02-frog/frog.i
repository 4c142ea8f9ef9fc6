; The frog: an attached pair of sprites, placed on a field of 20 by 13 cells.

CELL                equ   16
COLUMNS             equ   20
ROWS                equ   13
FIELD_TOP           equ   20                    ; the screen line of row 0

START_X             equ   9*CELL
START_Y             equ   (ROWS-1)*CELL
LAST_X              equ   (COLUMNS-1)*CELL
LAST_Y              equ   (ROWS-1)*CELL

POSE_SIZE           equ   CELL*ART_PLANES*2     ; one unpacked picture of the frog
FROG_SPRITE_SIZE    equ   (CELL+2)*4

        section code,code

load_frog:
        lea     sitting_art,a0
        lea     sitting_pose,a1
        moveq   #2,d0
        bra     unpack_art

; Call early in the frame: the hardware reads a sprite's position on line 25.
show_frog:
        lea     frog_pair,a0
        move.w  frog_x,d0
        moveq   #FIELD_TOP,d1
        add.w   frog_y,d1
        moveq   #CELL,d2
        bsr     place_pair

        move.l  frog_pose,a0
        lea     frog_pair,a1
        moveq   #2,d0
        moveq   #LOW_COLOURS,d1
        bsr     paint_pair

        move.l  frog_palette,a0
        lea     COLOR00+2*17(a5),a1
        bra     load_colours

        section variables,data

frog_x:             dc.w  START_X               ; its top left corner, from the field's
frog_y:             dc.w  START_Y
frog_pose:          dc.l  sitting_pose
frog_palette:       dc.l  frog_colours
frog_sprites:       dc.l  frog_pair,frog_pair+FROG_SPRITE_SIZE,0

        section buffers,bss

sitting_pose:       ds.b  POSE_SIZE

        section chip_buffers,bss_c

frog_pair:          ds.b  2*FROG_SPRITE_SIZE
