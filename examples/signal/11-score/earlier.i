; What the earlier units finished.

        include "../10-homes/earlier.i"
        include "../10-homes/rules.i"
        include "../10-homes/homes.i"
        include "../10-homes/shrink.i"
        include "../10-homes/homes_art.i"
