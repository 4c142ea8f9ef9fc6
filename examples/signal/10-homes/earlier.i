; What the earlier units finished.

        include "../09-logs/earlier.i"
        include "../09-logs/river.i"
        include "../09-logs/river_art.i"
