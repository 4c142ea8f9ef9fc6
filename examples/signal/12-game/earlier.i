; What the earlier units finished.

        include "../11-score/earlier.i"
        include "../../common/text.i"
        include "../../common/font_art.i"
        include "../11-score/score.i"
        include "../11-score/panel.i"
