/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.kimi.internal;

import org.jspecify.annotations.NullMarked;
