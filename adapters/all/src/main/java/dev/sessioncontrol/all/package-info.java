/** Holds no code. Depending on this artifact brings core and every adapter. */
@NullMarked
package dev.sessioncontrol.all;

import org.jspecify.annotations.NullMarked;
