/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.claudecode.internal;

import org.jspecify.annotations.NullMarked;
