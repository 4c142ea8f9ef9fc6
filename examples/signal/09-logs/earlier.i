; What the earlier units finished.

        include "../08-collision/earlier.i"
        include "../08-collision/touch.i"
        include "../08-collision/death.i"
