; A dead frog becomes a burst that shrinks away: red on the road, blue in the water.

BURSTS              equ   5
BURST_ART_SIZE      equ   ART_PIXELS+CELL*CELL

        section code,code

load_bursts:
        movem.l d4/a2-a3,-(sp)
        lea     burst_art,a2
        lea     burst_poses,a3
        moveq   #BURSTS-1,d4
.next:  move.l  a2,a0
        move.l  a3,a1
        moveq   #2,d0
        bsr     unpack_art
        lea     BURST_ART_SIZE(a2),a2
        lea     POSE_SIZE(a3),a3
        dbf     d4,.next
        movem.l (sp)+,d4/a2-a3
        rts

; Shows the frog, or what is left of it.
draw_frog:
        cmp.w   #STATE_DYING,frog_state
        bne.s   .done
        moveq   #0,d0
        move.w  death_frame,d0
        divu    #DEATH_FRAMES/BURSTS,d0
        mulu    #POSE_SIZE,d0
        add.l   #burst_poses,d0
        move.l  d0,frog_pose
        move.l  #fire_colours,frog_palette
        cmp.w   #DROWN_COLOUR,death_colour
        bne.s   .done
        move.l  #foam_colours,frog_palette
.done:  bra     show_frog

        section buffers,bss

burst_poses:        ds.b  BURSTS*POSE_SIZE
