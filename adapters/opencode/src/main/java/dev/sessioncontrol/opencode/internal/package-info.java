/** OpenCode's store and door. Not an API: anything here may change. */
@NullMarked
package dev.sessioncontrol.opencode.internal;

import org.jspecify.annotations.NullMarked;
