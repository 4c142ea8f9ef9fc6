; What the earlier units finished.

        include "../06-car/earlier.i"
        include "../06-car/blit.i"
        include "../06-car/car_art.i"
