; Lives, score and time.

START_LIVES         equ   3
SECOND              equ   50                    ; frames
TIME_LIMIT          equ   30*SECOND             ; for each frog

ROW_POINTS          equ   10                    ; for each row further than this frog has been
HOME_POINTS         equ   50
SECOND_POINTS       equ   10                    ; for each whole second left on getting home
FULL_ROW_POINTS     equ   1000
MAX_SCORE           equ   65530

        section code,code

new_game:
        move.w  #START_LIVES,lives
        clr.w   score
        clr.w   rush
        bsr     empty_homes
        bsr     new_frog
new_turn:
        move.w  #TIME_LIMIT,time_left
        move.w  #ROWS-1,best_row
        rts

; Call after update_frog.
keep_score:
        move.w  fate,d0
        beq.s   .playing
        cmp.w   #FATE_HOME,d0
        blo.s   lose_life
        moveq   #0,d1
        move.w  time_left,d1
        divu    #SECOND,d1
        mulu    #SECOND_POINTS,d1
        add.w   #HOME_POINTS,d1
        cmp.w   #FATE_FULL_ROW,d0
        bne.s   .home
        add.w   #FULL_ROW_POINTS,d1
.home:  bsr     add_points
        bra.s   new_turn

.playing:
        cmp.w   #STATE_HOPPING,frog_state
        bhi.s   .done                           ; the clock stops for dying and cheering
        beq.s   .clock
        move.w  frog_row,d0
        cmp.w   best_row,d0
        bhs.s   .clock
        move.w  d0,best_row
        moveq   #ROW_POINTS,d1
        bsr     add_points
.clock: subq.w  #1,time_left
        bne.s   .done
        bsr     hit_frog
        bra.s   lose_life
.done:  rts

lose_life:
        subq.w  #1,lives
        bra     new_turn

; Adds d1 to the score.
add_points:
        add.w   score,d1
        bcc.s   .store
        move.w  #MAX_SCORE,d1
.store: move.w  d1,score
        cmp.w   high_score,d1
        bls.s   .done
        move.w  d1,high_score
.done:  rts

; Sets the Z flag once the last frog has finished dying.
is_game_over:
        move.w  frog_state,d0
        or.w    lives,d0
        rts

        section variables,data

score:              dc.w  0
high_score:         dc.w  0
lives:              dc.w  START_LIVES
time_left:          dc.w  TIME_LIMIT
best_row:           dc.w  ROWS-1
