; What the earlier units finished.

        include "../05-hops/earlier.i"
        include "../05-hops/hop.i"
