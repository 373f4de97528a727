/**
 * {@link dev.sessioncontrol.core.LocalSessionControl}, the way in for the harnesses of this
 * machine.
 */
@NullMarked
package dev.sessioncontrol.core;

import org.jspecify.annotations.NullMarked;
