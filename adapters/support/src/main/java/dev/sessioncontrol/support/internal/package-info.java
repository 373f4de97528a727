/** What the built-in adapters share. Not an API: anything here or below may change. */
@NullMarked
package dev.sessioncontrol.support.internal;

import org.jspecify.annotations.NullMarked;
