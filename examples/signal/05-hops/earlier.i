; What the earlier units finished.

        include "../../common/system.i"
        include "../../common/art.i"
        include "../../common/sprite.i"
        include "../../common/joystick.i"
        include "../02-frog/frog.i"
        include "../02-frog/frog_art.i"
        include "../04-rows/screen.i"
        include "../04-rows/scenery.i"
        include "../04-rows/scenery_art.i"
