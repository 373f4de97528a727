/** Helpers shared by the library's own modules. Not an API: anything here may change. */
@NullMarked
package dev.sessioncontrol.internal;

import org.jspecify.annotations.NullMarked;
