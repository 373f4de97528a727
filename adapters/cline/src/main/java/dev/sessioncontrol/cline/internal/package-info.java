/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.cline.internal;

import org.jspecify.annotations.NullMarked;
