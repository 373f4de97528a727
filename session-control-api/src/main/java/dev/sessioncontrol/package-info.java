/** The {@link dev.sessioncontrol.SessionControl} interface, its values and its one exception. */
@NullMarked
package dev.sessioncontrol;

import org.jspecify.annotations.NullMarked;
