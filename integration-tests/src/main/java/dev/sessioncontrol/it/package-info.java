/** Holds only tests. Maven warns of a module that has no main source at all. */
@NullMarked
package dev.sessioncontrol.it;

import org.jspecify.annotations.NullMarked;
