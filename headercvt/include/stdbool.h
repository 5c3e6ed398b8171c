/* Apart from the others, because older headers define these names themselves. */
#define bool _Bool
#define true 1
#define false 0
