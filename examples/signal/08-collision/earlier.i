; What the earlier units finished.

        include "../07-traffic/earlier.i"
        include "../07-traffic/lanes.i"
        include "../07-traffic/road.i"
        include "../07-traffic/traffic_art.i"
