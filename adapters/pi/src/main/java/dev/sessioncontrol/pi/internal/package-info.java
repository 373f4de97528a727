/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.pi.internal;

import org.jspecify.annotations.NullMarked;
