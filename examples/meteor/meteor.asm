; Meteor: one ship, one meteor, and the difference between a hit and a near miss.
;
; Steer with the cursor keys or the joystick. R or fire tries again, and Escape quits.
;
; Contact is a rule about two numbers, not about pixels, so the art may brush by unharmed.
; distance.scenario stops at the comparison and steps through it, as `hunker debug` would.

        include "../common/hardware.i"

START_X             equ   116                   ; of the ship and of the meteor
SHIP_Y              equ   160
SHIP_SPEED          equ   2
FIRST_X             equ   -28
LAST_X              equ   260

METEOR_START_Y      equ   -16
METEOR_SPEED        equ   2
METEOR_GONE_Y       equ   220

CONTACT_TOP         equ   154                   ; contact needs a meteor at least this low,
CONTACT_BOTTOM      equ   172                   ; not yet this low,
CONTACT_DISTANCE    equ   16                    ; and nearer than this to the ship

PHASE_FLYING        equ   0
PHASE_CLEAR         equ   1
PHASE_HIT           equ   2

        section code,code

start:
        bsr     take_over
        bsr     start_keyboard
        bsr     draw_space
        bsr     retry
        bsr     start_screen
main_loop:
        bsr     wait_frame
        bsr     read_joystick
        bsr     update_sound
        bsr     update_game
        bsr     place_actors
        tst.b   keys+KEY_ESCAPE
        beq     main_loop
        bsr     stop_sound
        bsr     give_back
        moveq   #0,d0
        rts

update_game:
        tst.w   phase
        beq.s   fly
        tst.b   keys+KEY_R
        bne.s   retry
        btst    #JOY_FIRE,joy_pressed
        bne.s   retry
        rts

retry:
        move.w  #PHASE_FLYING,phase
        move.w  #START_X,ship_x
        move.w  #METEOR_START_Y,meteor_y
        bra     show_flight

fly:
        bsr     steer
        addq.w  #METEOR_SPEED,meteor_y
        move.w  meteor_y,d1
        cmp.w   #CONTACT_TOP,d1
        blt.s   no_contact
        cmp.w   #CONTACT_BOTTOM,d1
        bge.s   no_contact
        move.w  meteor_x,d0
        sub.w   ship_x,d0
        bpl.s   distance
        neg.w   d0                              ; the rule is the same on either side
distance:
        cmp.w   #CONTACT_DISTANCE,d0
        bhs.s   no_contact
contact:
        move.w  #PHASE_HIT,phase
        lea     impact_sound,a0
        bsr     play_sound
        bra     show_hit

no_contact:
        cmp.w   #METEOR_GONE_Y,d1
        blt.s   .done
        move.w  #PHASE_CLEAR,phase
        bra     show_clear
.done:  rts

steer:
        move.w  ship_x,d0
        moveq   #1<<JOY_LEFT,d1
        and.b   joy_held,d1
        or.b    keys+KEY_LEFT,d1
        beq.s   .right
        subq.w  #SHIP_SPEED,d0
.right: moveq   #1<<JOY_RIGHT,d1
        and.b   joy_held,d1
        or.b    keys+KEY_RIGHT,d1
        beq.s   .bounds
        addq.w  #SHIP_SPEED,d0
.bounds:
        cmp.w   #FIRST_X,d0
        blt.s   .done
        cmp.w   #LAST_X,d0
        bgt.s   .done
        move.w  d0,ship_x
.done:  rts

        section variables,data

phase:              dc.w  PHASE_FLYING
ship_x:             dc.w  START_X
meteor_x:           dc.w  START_X
meteor_y:           dc.w  METEOR_START_Y

        include "../common/system.i"
        include "../common/art.i"
        include "../common/sprite.i"
        include "../common/joystick.i"
        include "../common/keyboard.i"
        include "../common/text.i"
        include "../common/font_art.i"
        include "../common/sound.i"
        include "space.i"
        include "actors.i"
        include "meteor_art.i"

        section variables,data

impact_sound:
        sound   noise_wave
        note    400,64,3
        note    1000,64,8
        note    2000,52,26
        sound_end
