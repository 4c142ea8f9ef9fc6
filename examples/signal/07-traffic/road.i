; The five lanes of the road, from the top, which is the order in which the beam reaches them.

        section variables,data

road:
;               row, step, speed, spacing, X
lorries:
        lane    7,1,6,176,40,lorry,lorry_colours
racers: lane    8,-1,14,208,120,racer,racer_colours
blue_cars:
        lane    9,1,9,112,90,car,blue_car_colours
buses:  lane    10,-1,6,144,60,bus,bus_colours
red_cars:
        lane    11,1,8,128,72,car,red_car_colours
        dc.w    NO_LANE

lorry:              dc.l  lorry_art,0
racer:              dc.l  racer_art,0
car:                dc.l  car_art,0
bus:                dc.l  bus_art,0
