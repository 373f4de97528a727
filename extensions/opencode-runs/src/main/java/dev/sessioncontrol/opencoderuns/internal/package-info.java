/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.opencoderuns.internal;

import org.jspecify.annotations.NullMarked;
