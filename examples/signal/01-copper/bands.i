; Part of a copper list: the playfield as bands of background colour. Each `shade` is a WAIT for
; a line and a MOVE to COLOR00.

        dc.w    COLOR00,$000
        shades  COLOR00,20

        shade   2,$5b4                          ; the hedge
        shade   4,$393
        shade   6,$272
        shade   4,$152

        shade   2,$025                          ; the river, with a ripple in each of its five lanes
        shade   6,$037
depth               set   $048
        rept    4
        shade   1,depth+$122
        shade   15,depth
depth               set   depth+$011
        endr
        shade   1,$5ae
        shade   6,$28c
        shade   1,$bef

        shade   3,$4a3                          ; the bank
        shade   10,$ca6
        shade   2,$aab
        shade   1,$667

        rept    4                               ; the road
        shade   15,$334
        shade   1,$889
        endr
        shade   16,$334

        shade   2,$ccd                          ; the pavement
        shade   10,$99a
        shade   2,$4a3
        shade   2,$272
        shade   1,$000
