#pragma once

int twice(int n);
int half(int n);
