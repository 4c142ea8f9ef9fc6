; The joystick in port 2.

JOY_DOWN            equ   0                     ; bit numbers in joy_held and joy_pressed
JOY_RIGHT           equ   1
JOY_UP              equ   2
JOY_LEFT            equ   3
JOY_FIRE            equ   4

        section code,code

; Call once a frame. joy_held gets what is down now, and joy_pressed what was not down before.
read_joystick:
        move.w  JOY1DAT(a5),d0                  ; bit 9 is left and bit 1 is right
        move.w  d0,d1
        lsr.w   #1,d1
        and.w   #$0101,d1
        eor.w   d1,d0                           ; bit 8 xor left is up, bit 0 xor right is down
        move.w  d0,d1
        lsr.w   #8-JOY_UP,d1
        and.w   #(1<<JOY_LEFT)|(1<<JOY_UP),d1
        and.w   #(1<<JOY_RIGHT)|(1<<JOY_DOWN),d0
        or.w    d1,d0
        btst    #FIRE_BUTTON_BIT,CIAA_PRA
        bne.s   .store
        bset    #JOY_FIRE,d0
.store: move.b  joy_held,d1
        not.b   d1
        and.b   d0,d1
        move.b  d1,joy_pressed
        move.b  d0,joy_held
        rts

        section variables,data

joy_held:           dc.b  0
joy_pressed:        dc.b  0
