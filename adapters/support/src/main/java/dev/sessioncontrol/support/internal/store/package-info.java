/** Reading the files and databases of harnesses, without changing them. */
@NullMarked
package dev.sessioncontrol.support.internal.store;

import org.jspecify.annotations.NullMarked;
