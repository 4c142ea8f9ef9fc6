; The routines that all the examples share, as an object, and Pong's sounds.

        include "pong.i"

        xdef    take_over,give_back,wait_frame,start_display,set_pointer
        xdef    unpack_art,point_sprites,place_sprite,load_font,print_large
        xdef    read_joystick,joy_held,joy_pressed,JOY_UP_MASK,JOY_DOWN_MASK,JOY_FIRE_MASK
        xdef    start_keyboard,keys,KEY_SPACE,KEY_ESCAPE,KEY_CTRL,KEY_LEFT_ALT,KEY_UP,KEY_DOWN
        xdef    update_sound,play_sound,paddle_sound,wall_sound,goal_sound,win_tune

        include "../common/system.i"
        include "../common/art.i"
        include "../common/sprite.i"
        include "../common/joystick.i"
        include "../common/keyboard.i"
        include "../common/text.i"
        include "../common/font_art.i"
        include "../common/sound.i"

JOY_UP_MASK         equ   1<<JOY_UP
JOY_DOWN_MASK       equ   1<<JOY_DOWN
JOY_FIRE_MASK       equ   1<<JOY_FIRE

        section variables,data

paddle_sound:
        sound   square_wave
        note    NOTE_A,40,4
        sound_end

wall_sound:
        sound   square_wave
        note    NOTE_A*2,32,3
        sound_end

goal_sound:
        sound   square_wave
        note    NOTE_E,40,5
        note    NOTE_C,40,14
        sound_end

win_tune:
        sound   square_wave
        note    NOTE_C,44,6
        note    NOTE_E,44,6
        note    NOTE_G,44,6
        note    NOTE_C/2,48,24
        sound_end
