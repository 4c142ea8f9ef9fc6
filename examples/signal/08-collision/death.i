; Dying: the border flashes for 30 frames, in which the stick does nothing, and a new frog comes.

STATE_DYING         equ   2
DEATH_FRAMES        equ   30
FLASH_BIT           equ   2                     ; of a frame count, so it changes every 4 frames
HIT_COLOUR          equ   $c00

        section code,code

; d0 is the colour of the flash.
kill_frog:
        move.w  #STATE_DYING,frog_state
        move.w  d0,death_colour
        clr.w   death_frame
        bra.s   flash

update_death:
        addq.w  #1,death_frame
        cmp.w   #DEATH_FRAMES,death_frame
        beq.s   new_frog
flash:
        move.w  death_colour,d0
        btst    #FLASH_BIT,death_frame+1
        beq.s   .show
        moveq   #$000,d0
.show:  move.w  d0,COLOR00(a5)                  ; the copper list leaves this colour alone
        rts

new_frog:
        move.w  #START_X,frog_x
        move.w  #START_Y,frog_y
        move.w  #ROWS-1,frog_row
        move.w  #STATE_IDLE,frog_state
        move.l  #sitting_pose,frog_pose
        move.l  #frog_colours,frog_palette
        move.w  #$000,COLOR00(a5)
        rts

        section variables,data

death_frame:        dc.w  0
death_colour:       dc.w  0
