/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.goose.internal;

import org.jspecify.annotations.NullMarked;
