/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.vibe.internal;

import org.jspecify.annotations.NullMarked;
