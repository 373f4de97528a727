/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.remote.internal;

import org.jspecify.annotations.NullMarked;
